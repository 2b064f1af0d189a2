"""The requests and input tokens that translating some files costs with a language model.

    python benchmarks/chat_requests.py TOKENIZER.json SOURCE TARGET FILE... [--log FILE] [--program PROGRAM]

A stand-in on this machine answers each text with its letters in Cyrillic, so give a TARGET such as ru.
`--program` is another installation's mtrain-markup, to compare with.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tokenizers import Tokenizer

_CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwxyz", "абцдефгхийклмнопщрстувшжыз")
_TOKENS_OF_A_MESSAGE, _TOKENS_OF_A_REPLY = 4, 3  # of the chat template
bodies: list[dict] = []


def translated(text: str) -> str:
    return re.sub(r"(?!X\d)[A-Za-z]", lambda letter: letter[0].lower().translate(_CYRILLIC), text)


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        bodies.append(body := json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        text = body["messages"][-1]["content"]
        if "response_format" in body:
            parts = [part for line in json.loads(text)["texts"] for part in line.get("parts", [line])]
            listed = [{"id": part["id"], "translation": translated(part["text"])} for part in parts]
            answer = json.dumps({"translations": listed})
        else:
            answer = translated(text)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": answer}}]}).encode())

    def log_message(self, *arguments: object) -> None:
        pass


def input_tokens(body: dict, tokenizer: Tokenizer) -> int:
    """The schema of the answer counts too, since some services bill for it."""
    texts = [message["content"] for message in body["messages"]]
    texts += [json.dumps(body["response_format"])] if "response_format" in body else []
    return _TOKENS_OF_A_REPLY + sum(len(tokenizer.encode(text)) + _TOKENS_OF_A_MESSAGE for text in texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tokenizer", "source", "target"):
        parser.add_argument(name)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--log", type=Path, help="write the requests here, one a line")
    parser.add_argument("--program")
    args = parser.parse_args()
    tokenizer, totals = Tokenizer.from_file(args.tokenizer), [0, 0, 0]
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server, tempfile.TemporaryDirectory() as folder:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [args.program] if args.program else [sys.executable, "-m", "mtrain_markup"]
        command += ["translate", f"openai:http://127.0.0.1:{server.server_port}/v1", "--overwrite"]
        command += ["--langs", args.source, args.target, "--report", f"{folder}/report"]
        for number, file in enumerate(args.files):
            start = len(bodies)
            subprocess.run([*command, "-i", file, "-o", f"{folder}/{number}{file.suffix}"], check=False)
            segments = Path(folder, "report").read_bytes().count(b"\n")
            counts = segments, len(bodies) - start, sum(input_tokens(body, tokenizer) for body in bodies[start:])
            totals = [total + count for total, count in zip(totals, counts, strict=True)]
            print(file, "{} segments, {} requests, {} input tokens".format(*counts), flush=True)
    print("All: {} segments, {} requests, {} input tokens".format(*totals))
    if args.log:
        args.log.write_text("".join(json.dumps(body) + "\n" for body in bodies), "utf-8")


if __name__ == "__main__":
    main()
