"""What every release promises, and nothing more.

``test_documented.py``  A program that follows the user docs of a release keeps working.
``test_stored.py``      What users stored opens whole. ``recorded`` has each format version.

Version 1 is commit acc3492: saved cases, JSON, exported packages, and what ``gen`` prints.
Version 2 is commit 82bc4d3. It adds ``languages.toml``, secret seeds, scored and DOMjudge packages,
and the files of ``grade``. A recorded file never changes; a new version gets a new folder.
"""
