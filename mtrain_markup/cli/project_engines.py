"""From the command line of `sync` and the project file to each language's engine, model, memories and terms."""

import argparse
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import mtrain_markup
from mtrain_markup.cli.console import Bars
from mtrain_markup.cli.engine_choices import closest, options_for
from mtrain_markup.engines.outside.kinds import is_outside
from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Languages
from mtrain_markup.progress import SILENT
from mtrain_markup.project.project_file import Project
from mtrain_markup.project.settings import LANG

if TYPE_CHECKING:  # slow to import, and a run with nothing to do needs no engine
    from mtrain_markup.workflows.translate import Translator

logger = logging.getLogger(__name__)

_NAMES_LANGUAGE = ("command:", "neural:")


class NoEngineError(InputError):
    """None of the engines translates into a language that has work."""


class ProjectEngines:
    """A folder serves its own languages, and an outside engine all the others, unless `--langs` gives it its own."""

    def __init__(self, args: argparse.Namespace, project: Project) -> None:
        self._args, self._project = args, project
        self._outside = [engine for engine in args.engines if is_outside(engine)]
        self._folders = [engine for engine in args.engines if engine not in self._outside]
        if args.engine_option and not self._outside:
            raise InputError("--engine-option is for an outside engine, such as command:PROGRAM. Leave it out.")
        if len(self._outside) not in (1, len(args.langs)):
            raise InputError("Give one outside engine for all languages, or --langs SRC TRG for each, in their order.")
        if missing := next((each for each in self._folders if LANG not in each and not Path(each).is_dir()), None):
            raise InputError(f"{missing} is no engine. Name a folder that 'train' wrote, or one such as openai:URL.")

    @contextmanager
    def opened(self, language: str) -> Iterator["Translator"]:
        from mtrain_markup.engines.outside.journal import until_finished

        args, languages = self._args, (self._project.settings.source, language)
        choices: dict[str, Any] = {
            "strategy": args.strategy,
            "uncertain": args.uncertain,
            "threshold": args.threshold,
            "force_masks": args.force_masks,
            "patterns": dict(args.pattern),
            "copy_elements": args.copy_element,
            "syntaxes": args.syntax,
            "threads": args.threads,
            "memories": _for_language(self._project, self._project.settings.memory, language, _open_memory),
            "terms": terms_of(self._project, language),
            "progress": Bars(),
        }
        with ExitStack() as stack:
            if not (engine := self._folder_for(languages)):
                engine = self._outside_for(languages)
                run = [engine, languages, str(self._project.path.resolve())]
                choices |= {"languages": languages, "model": self._model_for(languages)}
                choices["answers"] = None if args.dry_run else stack.enter_context(until_finished(run))
                choices["engine_options"] = options_for(engine, self._outside, dict(args.engine_option))
            yield stack.enter_context(mtrain_markup.load(engine, **choices))

    def _folder_for(self, languages: Languages) -> str | None:
        from mtrain_markup.engines.phrase_based.engine_folder import read_manifest

        named = (each.replace(LANG, languages[1]) for each in self._folders)
        manifests = {folder: read_manifest(Path(folder)) for folder in named if Path(folder).is_dir()}
        return closest({key: (own.source_language, own.target_language) for key, own in manifests.items()}, languages)

    def _outside_for(self, languages: Languages) -> str:
        pairs = self._args.langs or [languages] * len(self._outside)
        index = closest(dict(enumerate(pairs)), languages)
        if index is None:
            raise NoEngineError(
                f"No engine translates from {' to '.join(languages)}. Add one, or choose others with --lang."
            )
        engine: str = self._outside[min(index, len(self._outside) - 1)]
        return engine.replace(LANG, languages[1]) if engine.lower().startswith(_NAMES_LANGUAGE) else engine

    def _model_for(self, languages: Languages) -> Path | None:
        from mtrain_markup.placement.model import PlacementModel
        from mtrain_markup.workflows.placers import model_folder

        return closest(
            {each: PlacementModel.load(model_folder(each)).languages for each in self._args.model}, languages
        )


def terms_of(project: Project, language: str) -> Path | None:
    """The file of terms, if it has this language."""
    settings = project.settings
    path = next(iter(_for_language(project, settings.terms, language, mtrain_markup.load_terms)), None)
    if path and len(settings.targets) > 1 and LANG not in next(iter(settings.terms)):
        from mtrain_markup.formats.termbases import fits_any_language

        if fits_any_language(path, settings.source):
            raise InputError(
                f"{path} does not say which language its translations are in. Give it a header, such as "
                f'{settings.source},{language}, or have a file for each language, as in terms = "terms-{LANG}.csv".'
            )
    return path


def _for_language(
    project: Project, paths: Mapping[str, str], language: str, open_file: Callable[[Path, Languages], object]
) -> list[Path]:
    """A file need not have every language of the project, but it must have one."""

    def refusal_of(path: Path, target: str) -> InputError | None:
        try:
            open_file(path, (project.settings.source, target))
        except InputError as refusal:
            return refusal
        return None

    found = []
    for path in project.files_for(paths, language):
        if not (refusal := refusal_of(path, language)):
            found.append(path)
        elif all(refusal_of(path, other) for other in project.settings.targets if other != language):
            raise refusal
        else:
            logger.info("%s has nothing for %s.", path, language)
    return found


def _open_memory(path: Path, languages: Languages) -> None:
    from mtrain_markup.workflows.memories import open_stores

    with ExitStack() as stack:
        for store in open_stores(path, None, languages, (), SILENT):
            stack.enter_context(closing(store))
