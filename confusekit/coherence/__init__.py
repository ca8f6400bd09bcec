"""Pucher et al.'s four figures, and the tables behind them."""
