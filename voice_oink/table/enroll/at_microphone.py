"""Enrolling at a microphone: each take is asked for aloud, and every sound gets an answer."""

from collections.abc import Callable

from voice_oink.block import Block, Samples
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.sound.live.devices import Input
from voice_oink.sound.live.source import LiveSource
from voice_oink.sound.live.trouble import OUT_OF_PLAY, Fault, Trouble
from voice_oink.table.audio.equipment import Equipment, open_speech
from voice_oink.table.audio.listening import listen
from voice_oink.table.enroll.enrollment import Enrollment, Feedback
from voice_oink.table.enroll.take_catcher import Spoiled, TakeCatcher

ROOM_FOR_MORE = 0.5
"""Seconds that an answer waits to be spoken, so as not to spoil a quick next take. A guess."""

_CLIP_WAIT = 3.0  # Seconds, a guess, for the speech engine. After that the words are only shown.
_TOLD = (*OUT_OF_PLAY, Fault.BACK)


class Teacher:
    """Answers are shown at once, and spoken when the player has stopped. It never stops hearing."""

    def __init__(
        self, enrollment: Enrollment, equipment: Equipment, tell: Callable[[str], None]
    ) -> None:
        self._enrollment = enrollment
        self._equipment = equipment
        self._tell = tell
        self._catcher = TakeCatcher(equipment.recogniser)
        self._unsaid: str | None = None
        self._says_at = self._speaks_until = 0.0
        self._asked_for = enrollment.label
        self._answer(enrollment.prompt, wait=0)

    @property
    def done(self) -> bool:
        said = not self._unsaid and self._equipment.source.now() >= self._speaks_until
        return self._enrollment.done and said

    def hear(self, block: Block) -> None:
        for found in self._catcher.hear(block):
            self._weigh(found)
        if self._unsaid and not self._catcher.busy:
            self._speak(self._unsaid)

    def trouble(self, trouble: Trouble) -> None:
        if trouble.kind in _TOLD:
            self._enrollment.feedback = Feedback(trouble.message)
            self._tell(trouble.message)

    def _weigh(self, found: Samples | Spoiled) -> None:
        enrollment = self._enrollment
        if enrollment.label != self._asked_for or enrollment.done:
            # One more for luck must not be taken for the next sound, which they haven't heard of.
            enrollment.feedback = Feedback("I have enough of that one.")
            self._tell(enrollment.feedback.text)
        elif not isinstance(found, Spoiled):
            self._equipment.source.speaker.hush()
            self._speaks_until = 0.0
            answer = enrollment.offer(found)
            self._answer(f"{answer.text} {enrollment.prompt}" if answer.kept else answer.text)
        elif enrollment.feedback.text == found:  # Said again and again, it might answer its echo.
            self._tell(found)
        else:
            enrollment.feedback = Feedback(found)
            self._answer(found)

    def _answer(self, text: str, wait: float = ROOM_FOR_MORE) -> None:
        self._unsaid, self._says_at = text, self._equipment.source.now() + wait
        self._equipment.speech.prepare([text])
        self._tell(text)

    def _speak(self, text: str) -> None:
        source, speech = self._equipment.source, self._equipment.speech
        if source.now() < self._says_at:
            return
        clip = speech.clip(text, wait=self._equipment.speech_wait)
        if clip is not None:
            self._speaks_until = source.speaker.play(clip).end
        if clip is not None or speech.problem or source.now() > self._says_at + _CLIP_WAIT:
            self._unsaid, self._asked_for = None, self._enrollment.label


def enroll_at_microphone(
    enrollment: Enrollment,
    microphone: Input,
    tell: Callable[[str], None],
    recogniser: Recogniser,
    stopped: Callable[[], bool] = lambda: False,
) -> None:
    """Run until there are takes enough, or it is `stopped`. `tell` is given all that is said."""
    with open_speech() as speech, LiveSource([microphone]) as source:
        teacher = Teacher(enrollment, Equipment(source, speech, recogniser, (), {}), tell)
        for block in listen(
            source, until=lambda: stopped() or teacher.done, trouble=teacher.trouble
        ):
            teacher.hear(block)
