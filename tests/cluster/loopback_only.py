"""The `sitecustomize` of every process in these tests: it stops and notes any other address."""

import os
import sys


def _check(event, arguments):
    addressed = event in ("socket.bind", "socket.connect", "socket.sendto")
    address = arguments[1] if addressed else None
    if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "::1"):
        with open(os.environ["STRAY_ADDRESSES"], "a") as log:
            print(event, address, file=log)
        raise PermissionError("not a loopback address")


sys.addaudithook(_check)
