"""The farm grows from the history, and works by voice, by one switch and by ear."""

from itertools import pairwise

from table.dry import KIM, LEE, Dry
from table.family.a_family import FAMILY, next_day, play_out, together

from voice_oink.game.cards import CALLS, Animal
from voice_oink.game.events import Reveal
from voice_oink.game.farm import MOST_GAMES, NAMES, Harvest, farm
from voice_oink.game.rules import Rules
from voice_oink.heard import Command
from voice_oink.settings import Entrant
from voice_oink.table.evening.farmyard import OTHER_NAMES

SWITCHER = Entrant("Sam", switch_key="s")


def on_the_farm(*players):
    """The day after one short game."""
    play_out(together(*players, cards=4))
    dry = next_day()
    dry.quiet()
    (resident,) = dry.view.farm.farm.residents
    return dry, resident


def test_it_grows_for_weeks_never_shrinks_and_has_every_animal_before_any_twice():
    games = [Harvest(game % 10 < 7, tuple(Animal)) for game in range(MOST_GAMES)]
    farms = [farm(games[:played], {}, Rules()).residents for played in range(MOST_GAMES + 1)]
    assert all(now == later[: len(now)] for now, later in pairwise(farms))
    assert len(farms[1]) == 1
    assert len(farms[60]) < len(farms[-1]) == len(NAMES)
    assert {one.animal for one in farms[-1][: len(Animal)]} == set(Animal)


def test_a_lost_game_brings_the_first_animal_too_and_a_game_that_was_left_brings_none():
    dry = together()
    dry.wait(5)
    dry.machine.close()
    dry.wait()
    dry = next_day()
    assert dry.view.farm is None
    dry.click(Command.RESUME)
    dry.next(Reveal)
    play_out(dry, lambda _: None)
    assert dry.view.chase.lost
    assert len(dry.view.farm.farm.residents) == 1


def test_a_race_feeds_it_too():
    dry = Dry.at_the_table(KIM, LEE, deck="cow 1,cow 2")
    dry.click(Command.START)
    dry.next(Reveal)
    play_out(dry, lambda _: None)
    assert len(dry.view.farm.farm.residents) == 1
    assert not dry.view.farm.is_open


def test_an_animal_answers_its_noise_and_not_its_own_echo():
    dry, resident = on_the_farm()
    call = CALLS[resident.animal]
    answer = f"{call.capitalize()}! I am {resident.name}."
    dry.shout(call)
    assert dry.view.farm.answering == (0,)
    dry.shout(call)
    dry.quiet()
    assert dry.said.count(answer) == 1
    dry.wait(1)
    absent = next(animal for animal in Animal if animal is not resident.animal)
    dry.shout(CALLS[absent])
    assert dry.said[-1] == f"No {absent} lives here yet."


def test_all_that_it_shows_can_be_heard():
    dry, resident = on_the_farm()
    dry.say(Command.SCORE)
    dry.quiet()
    assert f"On your farm: {resident.name} the {resident.animal}." in dry.said
    assert "The next animal comes to your farm within 1 game." in dry.said


def test_one_switch_names_an_animal_and_the_name_is_kept():
    dry, resident = on_the_farm(SWITCHER)
    for item in ("The farm", f"Daisy the {resident.animal}", f"Call it {OTHER_NAMES[0]}"):
        while not dry.view.menu:
            dry.press("s", after=0.3)
        place = dry.view.menu.items.index(item)
        dry.until(lambda place=place: dry.view.menu.current == place)
        dry.press("s", after=0.7)
    assert next_day().view.farm.farm.residents[0].name == OTHER_NAMES[0]


def test_a_name_that_would_run_the_game_is_shown_and_not_said():
    dry, _ = on_the_farm()
    dry.machine.farmyard.rename(0, "Start the game")
    said = len(dry.said)
    dry.quiet()
    assert dry.view.farm.farm.residents[0].name == "Start the game"
    assert not [line for line in dry.said[said:] if "Start the game" in line]


def test_it_outlives_a_player_who_is_deleted():
    _, resident = on_the_farm(FAMILY, Entrant("Bo"))
    dry = Dry.in_set_up()
    dry.setup.delete(dry.named("Bo"), dry.setup.context.ask)
    dry.wait()
    dry.choose(dry.view.question.items[1])
    assert dry.named("Bo") is None
    assert next_day().view.farm.farm.residents == (resident,)
