"""The mathematics of mahjong: chances, prices and choices."""

from mjlab.american.cards import card
from mjlab.balance.audit import audit
from mjlab.balance.census import census, count, examples
from mjlab.balance.difficulty import Calls, difficulty
from mjlab.balance.scales import points, scale
from mjlab.chances.experiment import exact_chances, simulate_chances, walls
from mjlab.chances.offers.experiment import offers
from mjlab.chances.result import load_chances
from mjlab.decisions.advice.advising import advise
from mjlab.decisions.danger.risk import danger
from mjlab.game.position import Position, position
from mjlab.game.replay import position_at
from mjlab.hands.hand import Hand, hand
from mjlab.players.outside import bot
from mjlab.players.registry import chaser, player
from mjlab.records.reading import read_games
from mjlab.rules.define import pattern
from mjlab.rules.patterns import Pattern
from mjlab.rules.rulesets import RuleSet, ruleset
from mjlab.rules.score import score, shanten, useful, waits
from mjlab.rules.vocabulary import all_of, any_of
from mjlab.runs.intervals import estimate
from mjlab.runs.version import __version__
from mjlab.studies.calibration import check_danger
from mjlab.studies.playtest import play_test
from mjlab.studies.rebalancing.rebalance import rebalance
from mjlab.studies.review import review
from mjlab.studies.stored import study
from mjlab.studies.training import train
from mjlab.studies.trials import trial
from mjlab.table.match import match
from mjlab.table.play import play
from mjlab.table.tournament import tournament

__all__ = [
    "Calls",
    "Hand",
    "Pattern",
    "Position",
    "RuleSet",
    "__version__",
    "advise",
    "all_of",
    "any_of",
    "audit",
    "bot",
    "card",
    "census",
    "chaser",
    "check_danger",
    "count",
    "danger",
    "difficulty",
    "estimate",
    "exact_chances",
    "examples",
    "hand",
    "load_chances",
    "match",
    "offers",
    "pattern",
    "play",
    "play_test",
    "player",
    "points",
    "position",
    "position_at",
    "read_games",
    "rebalance",
    "review",
    "ruleset",
    "scale",
    "score",
    "shanten",
    "simulate_chances",
    "study",
    "tournament",
    "train",
    "trial",
    "useful",
    "waits",
    "walls",
]
