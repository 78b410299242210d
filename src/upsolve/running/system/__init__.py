"""All that depends on the operating system: starting, limiting, confining and killing processes.

``runner.Runner`` is the only way in. It takes a ``Request`` and returns a ``Run``, so another
system, such as Windows, needs only another folder like this one.
"""
