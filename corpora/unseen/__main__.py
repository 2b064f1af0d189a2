"""Write each set as NAME-LANGUAGE.{dev,test}.{en,LANGUAGE}. A page is on the same side of the split in all of them."""

import argparse
import zlib
from pathlib import Path

from corpora.unseen import projects, spans

_MOST = 500  # pairs on each side of the split
_FEWEST = 20
_SETS = {
    projects.guide: "de ja ru vi",
    projects.course: "ko",
    projects.interface: "uk de fi fr ja ko pl",
    projects.values: "uk de hu ja ko",
    projects.legal: "ja ar de ko tr",
    projects.web: "hu da de fi he id ja ko ru th uk vi zh-cn",
    projects.bitcoin: "hu ar da de el fa hi id ja ko ro uk",
    spans.spans: "hi",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--folder", type=Path, default=Path("build/built-in"), help="holds usr/ and repos/")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    for read, languages in _SETS.items():
        for language in languages.split():
            rows = {row.english: row for row in read(arguments.folder, language) if "<" in row.english}.values()
            for remainder, part in enumerate(("dev", "test")):
                own = [row for row in rows if zlib.crc32(row.page.encode()) % 2 == remainder][:_MOST]
                for side, code in enumerate(("en", language), 1) if len(own) >= _FEWEST else ():
                    path = arguments.output / f"{read.__name__}-{language}.{part}.{code}"
                    path.write_text("".join(f"{row[side]}\n" for row in own), "utf-8")


if __name__ == "__main__":
    main()
