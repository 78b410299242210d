"""The ``upsolve`` command without its start, which takes longer than most tests' own work.

A server imports upsolve once. As a script, this file stands in for the command: it hands its
arguments, folder, environment and streams to the server, which forks and calls the real ``main``.
So a run shares nothing with another but the imports, and the seed of its hashes.
"""

import _socket  # The script starts hundreds of times, and `socket` would double what that costs.
import marshal
import os
import sys


def request(address, arguments):
    """Have the server run the command, and return its exit status."""
    server = _socket.socket(_socket.AF_UNIX)
    server.connect(address)
    streams = b"".join(number.to_bytes(4, sys.byteorder) for number in range(3))
    server.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
    server.sendall(marshal.dumps((arguments, os.getcwd(), dict(os.environ))))
    server.shutdown(_socket.SHUT_WR)
    status = server.recv(1)
    return status[0] if status else "Traceback: the forked command died"


def serve(descriptor):
    """Answer requests on a listening socket, until standard input closes."""
    import gc
    import select
    import signal
    import socket

    _import_upsolve()
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    listener = socket.socket(fileno=descriptor)
    while 0 not in select.select([0, listener], [], [])[0]:
        with listener.accept()[0] as client:
            if os.fork() == 0:
                try:
                    listener.close()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    client.send(bytes([_run(client)]))
                except BaseException:
                    sys.excepthook(*sys.exc_info())
                finally:
                    os._exit(0)


def _import_upsolve():
    import pkgutil
    from importlib import import_module

    import upsolve

    for module in pkgutil.walk_packages(upsolve.__path__, "upsolve."):
        import_module(module.name)
    import_module("tests.shortcuts")


def _run(client):
    import socket
    import tempfile

    from tests import shortcuts
    from upsolve.cli import main

    for number, stream in enumerate(socket.recv_fds(client, 1, 3)[1]):
        os.dup2(stream, number)
        os.close(stream)
    # The server's own streams remember whether they could seek, and whether they were terminals.
    sys.stdin, sys.stdout = os.fdopen(0, closefd=False), os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False)
    with client.makefile("rb") as message:
        arguments, folder, environment = marshal.loads(message.read())
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    shortcuts.take_those_of_the_test()
    sys.argv = ["upsolve", *arguments]
    try:
        main()
    except SystemExit as stop:
        return stop.code or 0
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


if __name__ == "__main__":
    sys.exit(request(sys.argv[1], sys.argv[2:]))
