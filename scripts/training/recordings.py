"""The real recordings that training may use: those of the tuning speakers, and no others."""

from pathlib import Path

from bench.corpus import Recording, corpus_beside, recordings


def tuning_recordings(audio: Path) -> dict[str, list[Recording]]:
    """By folder. A speaker or a noise that is in both `audio` and its corpus is in one part."""
    noises = {part: recordings(audio, part, "noises") for part in ("tune", "report")}
    reported = {noise.path.stem.split("-")[1] for noise in noises["report"] if _is_esc(noise)}
    found: dict[str, list[Recording]] = {}
    for recording in corpus_beside(audio):
        if recording.part == "tune" and recording.speaker not in reported:
            found.setdefault(recording.folder, []).append(recording)
    found["words"] += recordings(audio, "tune", "words", "takes")
    found["noises"] += [noise for noise in noises["tune"] if not _is_esc(noise)]
    return found


def _is_esc(noise: Recording) -> bool:
    return "esc10" in noise.path.stem
