"""Print a token, which lasts a day at most. The first start also registers the company."""

import os

import httpx

OWNER = {"email": "demo@example.com", "password": "dummy-password"}

patient = httpx.HTTPTransport(retries=10)  # The server is still starting.
with httpx.Client(
    base_url=f"http://127.0.0.1:{os.environ['PORT']}", transport=patient, timeout=120
) as client:
    if client.get("/auth/bootstrap-status").json()["bootstrapped"]:
        answer = client.post("/auth/login-force", json=OWNER)
    else:
        answer = client.post(
            "/auth/register", json={"company_name": "Alder Trading", "name": "Demo", **OWNER}
        )
print(answer.raise_for_status().json()["access_token"])
