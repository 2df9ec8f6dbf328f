"""Library code that the evaluator knows from a summary."""

from layerdiff.export.python import export_python
from tests.support.sources import model_file

SOURCE = """
from timm.layers import to_2tuple
class Net(nn.Module):
    def forward(self, x):
        return x.view(*to_2tuple(2))
"""


def test_a_summarised_call_in_forward_is_written_as_its_result():
    assert "x.view(2, 2)" in export_python(model_file(SOURCE), "model.py:Net()")
