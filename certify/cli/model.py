"""The options that choose a model, for every command that takes them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from typing import cast

from certify.api.model_options import KEYWORDS, ModelOptions

_HELP = {
    "df": ("N", "the variance is estimated on N degrees of freedom"),
    "variance_prior": ("C", "with --df, the variance x has density x^(-1-C) (default 0)"),
    "covariance": ("LIST|FILE", "the variances, as in 1,1,2,4, or a CSV matrix; it gives k"),
    "loss": ("identity|invariant|LIST|FILE", "the matrix of the loss (default identity)"),
    "spread": ("NUMBER|LIST|FILE", "the least covariance of the prior (default 0)"),
    "toward": ("zero|mean|FILE", "what to shrink toward; a file has a column for each regressor"),
}


def _flag(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def add_model_options(parser: ArgumentParser, keywords: Collection[str] = KEYWORDS) -> None:
    group = parser.add_argument_group("the model (default: X ~ N(theta, I) and squared error loss)")
    for keyword in keywords:
        group.add_argument(_flag(keyword), metavar=_HELP[keyword][0], help=_HELP[keyword][1])


def model_options(args: Namespace) -> ModelOptions:
    """The keywords for those options that were given."""
    values = {keyword: getattr(args, keyword, None) for keyword in KEYWORDS}
    return cast(ModelOptions, {key: value for key, value in values.items() if value is not None})


def model_words(args: Namespace) -> list[str]:
    """The same options, as words of a command."""
    words = []
    for keyword, value in model_options(args).items():
        flag, text = _flag(keyword), str(value)
        words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return words


def add_future_variance(parser: ArgumentParser) -> None:
    text = "predict Y ~ N(theta, RHO I) under Kullback-Leibler loss, in place of estimating theta"
    parser.add_argument("--future-variance", metavar="RHO", help=text)
