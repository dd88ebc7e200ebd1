ALLOWED_HOSTS = ["127.0.0.1"]
SECRET_KEY = "dummy-secret" * 5
API_TOKEN_PEPPERS = {1: "dummy-pepper" * 5}
DATABASES = {"default": {"NAME": "postgres", "USER": "postgres", "HOST": "127.0.0.1", "CONN_MAX_AGE": 300}}
REDIS = {
    "tasks": {"HOST": "127.0.0.1", "PORT": 6379, "DATABASE": 0},
    "caching": {"HOST": "127.0.0.1", "PORT": 6379, "DATABASE": 1},
}
CENSUS_REPORTING_ENABLED = False
ISOLATED_DEPLOYMENT = True
