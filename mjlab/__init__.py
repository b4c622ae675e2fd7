"""Notebooks on the mathematics of mahjong, and the kernels beneath them."""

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
from mjlab.game.position import position
from mjlab.hands.hand import hand
from mjlab.players.outside import bot
from mjlab.players.registry import chaser, player
from mjlab.records.reading import read_games
from mjlab.rules.define import pattern
from mjlab.rules.rulesets import ruleset
from mjlab.rules.score import score, shanten, useful, waits
from mjlab.rules.vocabulary import all_of, any_of
from mjlab.runs.version import __version__
from mjlab.studies.rebalancing.rebalance import rebalance
from mjlab.studies.stored import study
from mjlab.studies.training import train
from mjlab.studies.trials import trial
from mjlab.table.match import match
from mjlab.table.play import play
from mjlab.table.tournament import tournament

__all__ = [
    "Calls",
    "__version__",
    "advise",
    "all_of",
    "any_of",
    "audit",
    "bot",
    "card",
    "census",
    "chaser",
    "count",
    "danger",
    "difficulty",
    "exact_chances",
    "examples",
    "hand",
    "load_chances",
    "match",
    "offers",
    "pattern",
    "play",
    "player",
    "points",
    "position",
    "read_games",
    "rebalance",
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
