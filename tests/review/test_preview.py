"""The start of a review, for a first screen."""

from layerdiff.graph.changes import Review
from layerdiff.review import diff_model, preview, review
from tests.support.sources import model_file

SOURCE = """
def scale(x):
    return x * {scale}
class Net(nn.Module):
    def __init__(self, is_large=False):
        super().__init__()
        self.fc = nn.Linear(4, {large} if is_large else 4)
    def forward(self, x):
        return scale(self.fc(x))
class Other(nn.Module):
    def forward(self, x):
        return scale(x)
"""
FACTORY = "def large():\n    return Net(True)\n"


def statuses(result: Review) -> dict[str, str]:
    return {model.target.removeprefix("model.py:"): model.status for model in result.models}


def test_it_stops_at_the_first_model_with_news() -> None:
    base, head = (model_file(SOURCE.format(scale=scale, large=8)) for scale in (2, 3))
    early = preview(base, head)
    assert statuses(early.review) == {"Net": "changed", "Other": "affected"}
    assert early.is_provisional
    assert early.differences == [diff_model(base, head, "model.py:Net")]


def test_it_is_the_whole_review_if_nothing_is_left() -> None:
    base, head = (model_file(SOURCE.format(scale=2, large=large)) for large in (8, 9))
    early = preview(base, head)
    assert (early.review, early.is_provisional) == (review(base, head), False)


def test_it_is_provisional_while_a_factory_may_break() -> None:
    base, head = (model_file(SOURCE.format(scale=2, large=large) + FACTORY) for large in (8, 9))
    early = preview(base, head)
    assert (statuses(early.review), early.is_provisional) == ({"Net": "changed"}, True)
    assert statuses(review(base, head)) == {"Net": "changed", "large()": "changed"}


def test_a_typed_call_is_not_taken_for_the_model_s_own_picture() -> None:
    base, head = (model_file(SOURCE.format(scale=2, large=large)) for large in (8, 9))
    early = preview(base, head, calls={"model.py:Net": "Net(True)"})
    assert (early.review.models[0].weights.verdict, early.differences) == ("fails", [])
