"""Plain text is cut by a shorter pattern, which must give the same tokens."""

import pytest

from certify.notation.tokens import Cursor


@pytest.mark.parametrize("text", ["2*x_1**2 <= 1e-3*$y_{ab}$", "1F1(1, 2, -s) >= _2F_1 {}_1F_1"])
def test_plain_text_has_the_same_tokens_beside_latex(text):
    assert Cursor(text).tokens[:-1] == Cursor(text + r"\,").tokens[:-1]
