from tests.engines.phrase_based.moses.fixtures import no_programs, stand_ins

__all__ = ["no_programs", "stand_ins"]
