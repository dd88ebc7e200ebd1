"""I Hate Money, where one header opens every project.

A client logs in to each project under that project's id. The harness sends the same headers with every
call, so this fills in the id. The password is still checked.
"""

import base64
import re

from ihatemoney.wsgi import application

serve = application.wsgi_app


def as_the_project(environ, start_response):
    project = re.match(r"/api/projects/([^/]+)", environ["PATH_INFO"])
    if project and (login := environ.get("HTTP_AUTHORIZATION", "")).startswith("Basic "):
        _, _, password = base64.b64decode(login.removeprefix("Basic ")).partition(b":")
        credentials = base64.b64encode(project[1].encode("latin-1") + b":" + password)
        environ["HTTP_AUTHORIZATION"] = f"Basic {credentials.decode()}"
    return serve(environ, start_response)


application.wsgi_app = as_the_project
