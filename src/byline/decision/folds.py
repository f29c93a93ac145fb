"""Folds that keep each account on one side."""

import numpy as np

from byline.runtime.arrays import Ints


def assign_folds(labels: Ints, accounts: Ints, folds: int, seed: int) -> Ints:
    """A fold for each feed. Largest first, an account goes to the fold that most lacks its classes."""
    _, accounts = np.unique(accounts, return_inverse=True)
    holdings = np.zeros((accounts.max() + 1, labels.max() + 1))
    np.add.at(holdings, (accounts, labels), 1)
    shuffled = np.random.default_rng(seed).permutation(len(holdings))
    filled = np.zeros((folds, holdings.shape[1]))
    fold_of = np.empty(len(holdings), np.int64)
    for account in shuffled[np.argsort(-holdings.sum(axis=1)[shuffled], kind="stable")]:
        fold_of[account] = np.lexsort((filled.sum(axis=1), filled @ holdings[account]))[0]
        filled[fold_of[account]] += holdings[account]
    return fold_of[accounts]
