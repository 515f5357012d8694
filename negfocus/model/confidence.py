"""From the network's scores to the probability that a focus is right, span and all."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Evidence:
    """What speaks for each focus candidate, the best scored first."""

    scores: tuple[float, ...]  # from the focus head
    spans: tuple[float, ...]  # the role CRF's probability of the candidate's exact span; 1 for the verb
    verb: float  # the probability that the cue negates this verb at all


@dataclass(frozen=True, slots=True)
class Calibration:
    """A focus is right when the verb, the span and the choice all are. Each factor is tempered on held-out data."""

    temperature: float = 1.0
    span_power: float = 1.0
    verb_power: float = 1.0
    ceiling: float = 1.0
    verb_bias: float = 0.0  # added to the verb's score before ranking, as the training data has it as focus too often
    cue_threshold: float = 1000.0  # a cue whose words' probabilities add up to this negates the likeliest of them
    copula_reach: int = 0  # words back from an adjective that was taken for the verb, in which to find the real one
    speaker_threshold: float = 0.5
    instead_threshold: float = 0.5

    def confidences(self, evidence: Evidence) -> list[float]:
        odds = [math.exp((score - evidence.scores[0]) / self.temperature) for score in evidence.scores]
        shared = self.ceiling * math.pow(evidence.verb, self.verb_power) / sum(odds)
        found = [shared * odd * math.pow(span, self.span_power) for odd, span in zip(odds, evidence.spans, strict=True)]
        # The right role with a doubtful edge serves users better than another role, so the order stands.
        return [min(probability, found[0], 1.0) for probability in found]
