"""How a result shows itself at a prompt, in a notebook and to pandas."""

from abc import ABC, abstractmethod
from html import escape

_ROWS_SHOWN = 50


class Tabular(ABC):
    @abstractmethod
    def to_rows(self) -> list[dict[str, object]]:
        """Flat rows, as `pandas.DataFrame` and `csv.DictWriter` take them."""

    @abstractmethod
    def _headline(self) -> str: ...

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._headline()}>"

    def _repr_html_(self) -> str:
        rows = self.to_rows()[:_ROWS_SHOWN]
        lines = [f"<th>{escape(name)}</th>" for name in rows[0]] if rows else []
        cells = ("".join(f"<td>{_cell(value)}</td>" for value in row.values()) for row in rows)
        body = "".join(f"<tr>{row}</tr>" for row in ("".join(lines), *cells))
        # Jupyter would typeset a user's text between two dollar signs.
        plain = "tex2jax_ignore mathjax_ignore"
        return f'<table class="{plain}"><caption>{escape(self._headline())}</caption>{body}</table>'


def _cell(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else escape(str(value))
