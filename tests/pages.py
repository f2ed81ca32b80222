"""Follow a page of the docs from top to bottom, as its reader would."""

import re
import shlex
import subprocess
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def follow(page, folder, python):
    """Save each YAML block under the name in its first line, and run each `sh` and `python` block.

    `python` is the interpreter of an environment that has laser-rc. Gives all that was printed.
    """
    printed = []

    def call(*command):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        printed.append(done.stdout)

    for language, text in re.findall(
        r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text(), re.M | re.S
    ):
        if language == "yaml":
            (folder / text.split()[1]).write_text(text)
        elif language == "python":
            call(python, "-c", text)
        elif language == "sh":
            for program, *arguments in (
                shlex.split(line, comments=True) for line in text.splitlines()
            ):
                call(Path(python).with_name(program), *arguments)
    return "".join(printed)
