"""Random programs, valid or not. Whatever the model answers, torch and numpy must agree with."""

# A case reads best on one line.
# ruff: noqa: E501

import random
import re

import pytest

from tests.arrays.twins import Miss, assert_same, modelled, real, run, variables

# A dollar and a letter is filled in at random. `$x` is any earlier array.
HOLES = {
    "n": "0|1|1|2|2|2|3|3|4",
    "d": "0|0|0|1|1|2|-1|-1|-2|3",
    "s": "0|1|2|-1|3|0.5|-1.5|2.0|True|300",
    "b": "True|False",
    "S": "($n,)|($n, $n)|(2, 3)|(3, 3)|(2, 3, 2)|($n, $n, $n)|(2, 2, 3, 3)|()",
    "D": "$d|$d|($d,)|($d, $d)",
    "t": "float32|float32|float64|int64|int64|int32|uint8|int8|bool|float16",
    "o": "+|-|*|/|//|%|<|==|>=|&|^|@",
    "a": "+|-|*|/|//|%|&",
    "v": "$x|$x|$s|$s|$x[$d, ...]",
    "i": "$d|$d|:|:|$d:|:$d|::2|::-1|$d:$d|None|...|[0, 1]|[$d]|[[0], [$d]]|$x > 1|[True, False]|[]",
    "I": "$i|$i, $i|$i, $i|$i, $i, $i|$i, $i, $i, $i",
    "r": "sum|prod|all|any|max|min|argmax|argmin|cumsum|cumprod|mean",
    "u": "abs|floor|ceil|round|sign|square|trunc|isnan|logical_not|negative|tril|triu|diag|ravel",
    "e": "ij,jk->ik|i,j->ij|...i,i->...|ii->i|ij->ji|ij->|i...,j|bij,bjk->bik|ij,ij->i|...,f->...f",
}
BOTH = """
    $x $o $v|$s $o $x|$x[$I]|$x[$I]|$x[$I]|$x[$I] = $v|$x[$I] = $s|$x $a= $v|$x[$I] $a= $v|-$x|~$x
    $x.T|$x.mT|$x.reshape($S)|$x.reshape(-1)|$x.reshape($n, -1)|$x.flatten()|$x.squeeze()|$x ** 2
    $x.squeeze($d)|$x.swapaxes($d, $d)|$x.$r()|$x.$r($D)|$L.$r($x, axis=$d, keepdims=$b)|$L.$u($x)
    $L.stack([$x, $x], $d)|$L.concatenate([$x, $x], $d)|$L.vstack([$x, $x])|$L.hstack([$x, $x])
    $L.where($x > 1, $v, $v)|$L.where($x)|$L.maximum($x, $v)|$L.tile($x, $S)|$L.flip($x, ($d,))
    $L.roll($x, $d, $d)|$L.roll($x, $d)|$L.tril($x, $d)|$L.diag($x, $d)|$L.moveaxis($x, $d, $d)
    $L.outer($x, $x)|$L.kron($x, $x)|$L.einsum('$e', $x, $x)|$L.einsum('$e', $x)|$L.diff($x)
    $L.unique($x)|$L.sort($x)|$L.argsort($x)|$L.clip($x, $s, $s)|$L.broadcast_to($x, $S)|len($x)
    $L.meshgrid($x, $x, indexing='xy')|$L.meshgrid($x, $x)|$L.zeros_like($x)|$L.full_like($x, $s)
    $L.full($S, $s)|$L.ones($S, dtype=$L.$t)|$L.arange($s, $s, $s)|$L.eye($n, $n)|$x.nonzero()
    list($x)|int($x)|bool($x)|$x.item()|$L.dot($x, $x)|$L.asarray($x)|$L.fmod($x, $v)
    $L.add($x, $v, out=$x)|$L.split($x, $n, $d)|$L.count_nonzero($x)|$L.atleast_2d($x)
"""
LINES = {
    "torch": """
        $x.view($S)|$x.view(-1)|$x.contiguous()|$x.clone()|$x.detach()|$x.data|$x.to(torch.$t)|$x.t()
        $x.float()|$x.long()|$x.type_as($x)|$x.to($x)|$x.unsqueeze($d)|$x.unsqueeze_($d)|$x.t_()
        $x.squeeze_()|$x.permute($d, $d, $d)|$x.flatten($d, $d)|$x.unflatten($d, ($n, -1))
        $x.expand($S)|$x.expand(2, -1, -1)|$x.repeat($S)|$x.repeat_interleave($n, $d)|$x.unbind($d)
        $x.chunk($n, $d)|$x.tensor_split($n, $d)|$x.split([$n, $n], $d)|$x.narrow($d, $d, $n)
        $x.fill_($s)|$x.zero_()|$x.add_($v)|$x.mul_($v)|$x.copy_($v)|$x.clamp_(min=$s)|$x.triu_($d)
        $x.masked_fill($x > 1, $s)|$x.masked_fill_($x > 1, $s)|$x.div($v, rounding_mode='trunc')
        F.pad($x, ($d, $d), value=$n)|F.pad($x, ($n, $n), 'reflect')|F.one_hot($x)|F.relu($x, $b)
        F.pad($x, ($n, $n, $n, $n), 'circular')|F.pad($x, ($n, $n), 'replicate')|$x.new_ones($S)
        torch.tensor([$s, $s])|torch.tensor($s)|torch.tensor([$x, $x])|torch.Tensor($x)|$x.max($x)
        torch.cartesian_prod($x, $x)|torch.triu_indices($n, $n, $d)|$x.size($d)|$x.bmm($x)
        torch.from_numpy($x.numpy())|$x.index_select($d, torch.tensor([0, 0]))|$x.sort($d, $b)
    """,
    "np": """
        $x.astype(np.$t)|$x.copy()|$x.fill($s)|$x.transpose($d, $d)|np.expand_dims($x, $d)|np.flip($x)
        $x.repeat($n, $d)|np.repeat($x, [$n, $n])|np.array([$x, $x])|np.array([$s, $s])|$x + [1, 2]
        np.pad($x, $n)|np.pad($x, ($n, $n), 'edge')|np.append($x, $v)|np.array_split($x, $n)
        np.linspace($s, $s, $n, $b)|np.rint($x)|np.sqrt($x)|np.power($s, $x)|np.prod($S)|$x.sort()
    """,
}
START = "($L.arange(36) * 7 % 11 - 2)[: {size}].reshape({shape})"


def filled(template, chance, names, library):
    def fill(match):
        if match[1] in "xL":
            return library if match[1] == "L" else chance.choice(names)
        return filled(chance.choice(HOLES[match[1]].split("|")), chance, names, library)

    return re.sub(r"\$(\w)", fill, template)


def check_program(seed, library, history):
    """Gives the number of lines that the model answered."""
    chance = random.Random(seed)
    templates = [each.strip() for each in re.split(r"[|\n]", BOTH + LINES[library]) if each.strip()]
    ours, theirs, names = modelled(), real(), []
    for size, shape in chance.sample(
        [(3, 3), (2, 2), (6, (2, 3)), (9, (3, 3)), (12, (2, 3, 2)), (36, (2, 2, 3, 3))], 3
    ):
        names.append(f"x{len(names)}")
        start = START.format(size=size, shape=shape)
        convert = "to" if library == "torch" else "astype"
        history.append(filled(f"{names[-1]} = {start}.{convert}($L.$t)", chance, names, library))
        run(history[-1], ours)
        run(history[-1], theirs)
    for step in range(40):
        line = filled(chance.choice(templates), chance, names, library)
        if not try_line(line, ours, theirs, history):
            continue
        value = ours.pop("result", None)
        pair = value, theirs.pop("result", None)
        if isinstance(value, tuple | list) and value:
            assert len(value) == len(pair[1])
            pair = value[-1], pair[1][-1]
        if hasattr(pair[0], "array"):
            for name in names:
                assert pair[0].array is not ours[name].array or pair[1] is theirs[name]
            names.append(f"y{step}")
            ours[names[-1]], theirs[names[-1]] = pair
            history[-1] = f"{names[-1]} = {line}"
        else:
            assert_same(*pair, tolerance=1e-5)
    # Only now, so that contents are computed long after the writes that they must not see.
    for name, value in variables(ours).items():
        history.append(name)
        assert_same(value, theirs[name], tolerance=1e-5)
        history.pop()
    return len(history)


def try_line(line, ours, theirs, history):
    shapes = {name: value.array.shape for name, value in variables(ours).items()}
    try:
        run(line, ours)
    except Miss:
        assert all(ours[name].array.shape == shape for name, shape in shapes.items())
        return False
    history.append(line)
    arrays = [value.array for value in variables(ours).values() if hasattr(value, "array")]
    try:
        run(line, theirs)
    except Exception as error:
        untyped = any(array.dtype is None for array in arrays)
        if untyped or UNSEEN_REFUSALS.search(str(error)):
            raise Abandoned from error
        raise
    return True


class Abandoned(Exception):
    """The real library refused for a reason that a shape does not show."""


UNSEEN_REFUSALS = re.compile(
    "ZeroDivision|single memory location|read-only|Class values|negative integer pow"
)


@pytest.mark.parametrize("library", LINES)
def test_random_programs(library):
    answered = 0
    for seed in range(300):
        history = []
        try:
            answered += check_program(seed, library, history)
        except Abandoned:
            continue
        except Exception as error:
            error.add_note("\n".join(history))
            raise
    assert answered > 4000
