"""The server beside the translate command: text, throughput, latency and memory. It needs Linux's /proc.

python -m benchmarks.serving ENGINE docs-de-en/test.en
"""

import argparse
import asyncio
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path

import httpx

from benchmarks.measuring import COMMAND, lines, measure, print_table, write_lines

CLIENTS, WORKERS = 32, 2
WARM_UP, WEBLATE_BATCH, LARGE_FILE = 150, 20, 20_000  # segments


class Server:
    def __init__(self, process, port):
        self.process, self.port, self.failures = process, port, 0
        self.client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False)
        engine = self.client.get("/api/engines").json()[0]
        self.languages = {"source": engine["source_language"], "target": engine["target_language"]}

    def _processes(self):
        pid = self.process.pid
        return [Path(f"/proc/{each}") for each in (pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]

    def cpu_seconds(self):
        fields = ((folder / "stat").read_text().rpartition(")")[2].split() for folder in self._processes())
        return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")

    def megabytes(self):
        """Of all its processes, without the mapped models."""
        statuses = ((folder / "status").read_text() for folder in self._processes())
        return sum(int(re.search(r"RssAnon:\s*(\d+)", status).group(1)) for status in statuses) / 1024

    def translate(self, texts, clients):
        """One request for each text. The translations, and the seconds that each took."""
        replies, waiting = [None] * len(texts), enumerate(texts)

        async def client():  # by hand, since a library's client would take as much of the cores as the server
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
            for number, text in waiting:
                body, started = json.dumps({"q": [text], "format": "html", **self.languages}), time.perf_counter()
                fields = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
                writer.write(f"POST /translate HTTP/1.1\r\n{fields}\r\n\r\n{body}".encode())
                head = await reader.readuntil(b"\r\n\r\n")
                reply = json.loads(await reader.readexactly(int(re.search(rb"content-length: (\d+)", head).group(1))))
                self.failures += not head.startswith(b"HTTP/1.1 200")
                replies[number] = reply.get("translatedText", [None])[0], time.perf_counter() - started
            writer.close()

        async def everyone():
            await asyncio.gather(*(client() for _ in range(clients)))

        asyncio.run(everyone())
        return list(zip(*replies, strict=True))


@contextmanager
def serving(engine, log):
    command = [*COMMAND, "serve", engine, "--port", "0", "--threads", str(WORKERS)]
    with log.open("wb") as stream:
        process = subprocess.Popen(command, stderr=stream, env={**os.environ, "MTRAIN_MARKUP_API_KEY": ""})
    try:
        while not (address := re.search(r"http://127\.0\.0\.1:(\d+)", log.read_text())):
            if process.poll() is not None:
                raise SystemExit(log.read_text())
            time.sleep(0.1)
        yield Server(process, int(address.group(1)))
    finally:
        process.terminate()
        process.wait()


def throughput(server, engine, texts, work):
    """The first segments are not counted: the command starts its workers on them, and both fill their caches."""
    command = [*COMMAND, "translate", engine, "--threads", WORKERS]
    write_lines(work / "few", texts[:WARM_UP])
    write_lines(work / "all", texts)
    start, whole = measure(command, work / "few"), measure(command, work / "all", work / "output")
    first, _ = server.translate(texts[:WARM_UP], CLIENTS)
    started, cpu = time.perf_counter(), server.cpu_seconds()
    translations, _ = server.translate(texts[WARM_UP:], CLIENTS)
    wall, cpu = time.perf_counter() - started, server.cpu_seconds() - cpu
    yield (
        "The same text as the command",
        f"{sum(map(str.__eq__, lines(work / 'output'), first + translations))} of {len(texts)}",
    )
    for unit, ours, theirs in (("second", wall, whole.wall - start.wall), ("CPU second", cpu, whole.cpu - start.cpu)):
        speeds = f"{len(translations) / ours:.0f} against {len(translations) / theirs:.0f}"
        yield f"Segments a {unit}, server against command", f"{speeds}: {theirs / ours:.0%}"


def latency(server, texts):
    def milliseconds():
        seconds = server.translate(segments, 1)[1]
        return f"median {1000 * statistics.median(seconds):.0f} ms, longest {1000 * max(seconds):.0f} ms"

    segments = [text for text in texts if len(re.sub("<[^>]*>", "", text).split()) in range(18, 23)][:100]
    cpu, alone = server.cpu_seconds(), milliseconds()
    cpu = (server.cpu_seconds() - cpu) / len(segments)
    yield f"{len(segments)} segments of about 20 words, alone", f"{alone}; {1000 * cpu:.0f} ms of CPU time on average"
    file = {"file": ("large.txt", "\n".join(texts[number % len(texts)] for number in range(LARGE_FILE)).encode())}
    links = [f"/page/files/{server.client.post('/page/files', files=file).json()['token']}" for _ in range(WORKERS)]
    yield f"The same, while each worker has a file of {LARGE_FILE:,} segments", milliseconds()
    batch, started = {"q": segments[:WEBLATE_BATCH], **server.languages}, time.perf_counter()
    server.failures += server.client.post("/translate", json=batch).status_code != 200
    yield f"{WEBLATE_BATCH} of them in one request, meanwhile", f"{time.perf_counter() - started:.1f} s"
    for link in links:
        assert server.client.get(link).json()["counts"] is None, "the file was finished too soon"
        server.client.delete(link)


def memory(server, texts, requests):
    """Random words of the texts, so that the caches of words fill, and what grows after that is a leak."""
    words, choose = re.sub("<[^>]*>", "", " ".join(texts)).split(), random.Random(1).choice
    unique = (f'{choose(words)} <a href="{number}">{choose(words)}</a>' for number in count())
    sizes = []
    for _ in range(5):
        server.translate(list(islice(unique, requests // 5)), CLIENTS)
        sizes.append(f"{server.megabytes():.0f}")
        print(f"{sizes[-1]} MB", file=sys.stderr)
    yield f"Megabytes after each {requests // 5:,} requests", ", ".join(sizes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("source", type=Path, help="tagged text, one segment a line")
    parser.add_argument(
        "--segments", type=int, default=600, help="for the throughput, and the rest for the latency; or 0"
    )
    parser.add_argument("--requests", type=int, default=50_000, help="how many to watch the memory over, or 0")
    args = parser.parse_args()
    texts, load, started = lines(args.source), os.getloadavg()[0], time.perf_counter()
    with tempfile.TemporaryDirectory() as work, serving(args.engine, Path(work, "log")) as server:
        rows = []
        if args.segments:
            rows += throughput(server, args.engine, texts[: args.segments], Path(work))
            rows += latency(server, texts[args.segments :])
        rows += memory(server, texts, args.requests) if args.requests else []
        rows.append(("Failed requests", server.failures))
    rows.append(("Load average before and after", f"{load:.1f}, {os.getloadavg()[0]:.1f}"))
    rows.append(("Seconds for all of this", round(time.perf_counter() - started)))
    print_table(("", f"{CLIENTS} clients, {WORKERS} workers"), rows)


if __name__ == "__main__":
    main()
