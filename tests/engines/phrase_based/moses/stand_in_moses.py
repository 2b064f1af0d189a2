"""Copies each line word by word, as `moses -t -print-alignment-info` would. Some words make it misbehave."""

import os
import re
import shutil
import signal
import sys
import time
from pathlib import Path

home, arguments = Path(sys.argv[1]), sys.argv[2:]
with (home / "pids").open("a") as pids:
    print(os.getpid(), file=pids)
(home / "arguments").write_text(" ".join(arguments))
shutil.copy(arguments[arguments.index("-f") + 1], home / "seen.ini")

for line in sys.stdin:
    words = re.sub("<[^>]*>", " ", line).split()
    if "crash" in words or ("zonecrash" in words and "<zone>" in line):
        time.sleep(0.2)  # so that other threads' lines arrive
        print("Exception: bad word", file=sys.stderr, flush=True)
        os.kill(os.getpid(), signal.SIGKILL)
    if "stall" in words:
        (home / "stalled").touch()
        time.sleep(600)
    if "chatter" in words:
        print("x" * 1_000_000, file=sys.stderr)
    if "garble" in words:
        print("one |7-9| ||| 0-0 ", flush=True)
    elif "deadend" in words and "<zone>" in line:
        print(flush=True)
    else:
        phrases = "".join(f"{word} |{index}-{index}| " for index, word in enumerate(words))
        print(f"{phrases}||| " + "".join(f"{index}-{index} " for index in range(len(words))), flush=True)
