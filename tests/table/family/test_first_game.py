"""A new family on one microphone: one phrase, and then lessons in play."""

from table.dry import Dry
from table.family.a_family import (
    first_evening,
    next_day,
    play_out,
    play_until_taught,
    to_next_card,
    together,
)

from voice_oink.game.cards import CALLS, FARM
from voice_oink.game.events import Mistake, Won
from voice_oink.heard import Command
from voice_oink.settings import Entrant, new_family
from voice_oink.store.settings_file import load_settings
from voice_oink.table.news import Phase, View


def to_first_lesson():
    dry = first_evening()
    dry.wait(0.3)
    dry.quiet()
    dry.say(Command.START)
    dry.until(lambda: isinstance(dry.view, View) and dry.view.lesson)
    return dry


def test_by_voice_alone_a_stack_within_45_seconds_a_game_together_and_a_farm_the_next_day():
    dry = to_first_lesson()
    dry.quiet()
    dry.wait(2)
    dry.shout(dry.due())
    assert dry.all(Won)
    assert dry.world.now < 45
    assert Phase.PRACTICE not in {view.phase for view in dry.all(View)}
    to_next_card(dry)
    play_out(dry, after=1.7)
    assert dry.view.chase.won
    assert dry.view.winners == ()
    (newcomer,) = dry.view.farm.farm.residents
    assert dry.view.farm.is_open

    tomorrow = next_day()
    tomorrow.quiet()
    assert tomorrow.view.farm.is_open
    assert tomorrow.view.farm.farm.residents == (newcomer,)
    assert f"{newcomer.name} the {newcomer.animal} lives here" in tomorrow.said[0]


def test_each_lesson_is_given_once_and_never_says_its_call():
    dry, lessons = to_first_lesson(), []

    def answer(due):
        if turn := dry.machine.stage.game.lesson:
            lessons.append(turn.lesson)
            said = len(dry.said)
            dry.quiet()
            assert not [line for line in dry.said[said:] if due in line.lower()]
        return due

    play_until_taught(dry, answer)
    assert sorted(lessons) == sorted(FARM.lessons)
    assert not load_settings().practice


def test_a_wrong_answer_to_a_lesson_costs_nothing_and_can_be_put_right():
    dry = to_first_lesson()
    dry.quiet()
    dry.shout(next(call for call in CALLS.values() if call != dry.due()))
    dry.quiet()
    assert dry.all(Mistake)
    assert "Not quite." in dry.said
    dry.shout(dry.due())
    assert len(dry.view.chase.inside) == 1
    assert dry.view.chase.steps == 0


def test_a_wrong_answer_to_a_lesson_is_not_offered_for_correction():
    dry = to_first_lesson()
    dry.quiet()
    dry.shout(next(call for call in CALLS.values() if call != dry.due()))
    assert dry.all(Mistake)
    assert (dry.view.reviews, Command.REDO in dry.view.commands) == ((), False)


def test_a_lesson_that_nobody_answers_is_asked_again_and_costs_nothing():
    dry = to_first_lesson()
    to_next_card(dry)
    assert sum(line.startswith("What does the") for line in dry.said) == 2
    assert dry.view.chase.steps == 0
    assert load_settings().taught == ()


def test_a_family_that_knows_the_rules_gets_no_lessons():
    dry = together()
    play_out(dry)
    assert not any(view.lesson for view in dry.all(View))


def test_a_new_family_races_only_where_it_can_be_told_apart():
    def plays_together(*players):
        dry = Dry(new_family().seating(players))
        dry.machine.set_up()
        dry.wait(0.3)
        assert not dry.view.problem
        return dry.view.together

    assert plays_together(Entrant("Ann"), Entrant("Bo"))
    assert not plays_together(Entrant("Ann", "Karaoke", 1), Entrant("Bo", "Karaoke", 2))
