"""The images' health check: `healthcheck.py PORT PATH` exits with 0 if the answer is 200.

The base image has no curl, and urllib would send the request to an HTTP_PROXY.
"""

import sys
from http.client import HTTPConnection, HTTPException


def main(port: str, path: str) -> int:
    connection = HTTPConnection("127.0.0.1", int(port))
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        # The engine keeps this, and `docker inspect` shows it.
        print(response.read().decode(errors="replace"))
    except (OSError, HTTPException) as error:
        print(error)
        return 1
    return 0 if response.status == 200 else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
