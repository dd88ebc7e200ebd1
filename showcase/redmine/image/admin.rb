Setting.rest_api_enabled = "1"
Setting.notified_events = []  # Mail jobs run in threads, and would lock SQLite under the next request.
admin = User.find_by_login("admin")
admin.update!(password: "dummy-password", must_change_passwd: false, mail: "admin@example.com")
Token.create!(user: admin, action: "api").update_column(:value, "dummyapikey")
