"""Asks a model's heads about a batch of authors, and writes each one's profile."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from byline.arrays import Floats
from byline.authors import BOT, GENDER, TYPE, UNSURE, Author, Profile
from byline.features.familiarity import Familiar
from byline.features.feeds import Feeds
from byline.features.sampling import MAX_POSTS, capped, feed_prints
from byline.head import Head, Rates, usable

MODALITIES = ("", "_text", "_image")
_DECIMALS = 6


class Language(NamedTuple):
    """What a model knows of one language."""

    heads: dict[str, Head]
    familiar: Familiar


class Question(NamedTuple):
    traits: Sequence[str]  # `type` first, since it decides who is asked for `gender`
    columns: Sequence[str]
    rates: Rates
    always_answer: bool
    everyone: bool  # also score the gender of those called bots, though their profiles never show it


@dataclass(slots=True)
class Assessment:
    """An author's profile, and what evaluating and estimating need besides."""

    author: Author
    profile: Profile
    probabilities: dict[str, Floats] = field(default_factory=dict)  # by trait, in the order of its classes
    lengths: dict[str, int] = field(default_factory=dict)  # by trait, the posts that it rests on
    gaps: dict[str, str] = field(default_factory=dict)  # by trait, why it has no probabilities
    doubt: str | None = None  # how the feed is unlike the training data
    fingerprint: int = 0
    notes: list[str] = field(default_factory=list)


def column(trait: str, name: str, modality: str = "") -> str:
    return f"{trait}{modality}_p_{name}"


def assess(authors: Sequence[Author], languages: dict[str, Language], question: Question) -> list[Assessment]:
    blank: Profile = dict.fromkeys(question.columns)
    assessments = [Assessment(author, _opening(author, blank)) for author in authors]
    by_language: dict[str, list[Assessment]] = {}
    for assessment in assessments:
        author = assessment.author
        if author.texts and author.lang in languages:
            by_language.setdefault(author.lang, []).append(assessment)
        else:
            _give_up(assessment, question.traits, author.problem or _why_not(author))
    for lang, speakers in by_language.items():
        _assess_language(speakers, lang, languages[lang], question)
    for assessment in assessments:
        assessment.profile["note"] = "; ".join(dict.fromkeys(assessment.notes)) or None
    return assessments


def _opening(author: Author, blank: Profile) -> Profile:
    profile: Profile = {"author": None, "handle": author.handle, **blank} if author.handle else blank.copy()
    profile.update(author=author.id, lang=author.lang, posts=len(author.texts))
    return profile


def _why_not(author: Author) -> str:
    if not author.texts:
        return "no posts"
    return (
        f"the model lacks the language {author.lang}" if author.lang else "no text to tell the language from"
    )


def _give_up(assessment: Assessment, traits: Sequence[str], reason: str) -> None:
    assessment.gaps.update(dict.fromkeys(traits, reason))
    assessment.notes.append(reason)


def _assess_language(speakers: list[Assessment], lang: str, language: Language, question: Question) -> None:
    feeds = Feeds.of([capped(speaker.author) for speaker in speakers])
    for speaker, fingerprint in zip(speakers, feed_prints(feeds).tolist(), strict=True):
        speaker.fingerprint = fingerprint
        if len(speaker.author.texts) > MAX_POSTS:
            speaker.notes.append(f"scored on a sample of {MAX_POSTS:,} posts")
    for doubt, marked in language.familiar.doubts(feeds).items():
        for at in np.flatnonzero(marked):
            speakers[at].doubt = f"unlike the training data: {doubt}"
    written = usable(feeds, TYPE)
    for trait in question.traits:
        if trait in language.heads:
            _ask(speakers, written, trait, language.heads[trait], question)
            continue
        for speaker in speakers:
            _give_up(
                speaker, [trait], f"the model does not cover {'bots' if trait == TYPE else trait} in {lang}"
            )


def _ask(speakers: list[Assessment], written: Feeds, trait: str, head: Head, question: Question) -> None:
    feeds = usable(written, trait)
    bots = np.array([trait == GENDER and speaker.profile.get(TYPE) == BOT for speaker in speakers])
    for at in np.flatnonzero(bots).tolist():
        speakers[at].notes.append("gender is not asked of bots")
    for at in np.flatnonzero(feeds.lengths == 0).tolist():
        reason = (
            "only reposts, and gender rests on an author's own words" if written.lengths[at] else "no text"
        )
        _give_up(speakers[at], [trait], reason)
    asked = np.flatnonzero((feeds.lengths > 0) & (question.everyone | ~bots))
    if not len(asked):
        return
    if len(asked) < len(feeds):
        feeds = feeds.cut(asked, np.zeros_like(asked), feeds.lengths[asked])
    probabilities = head.probabilities(feeds)
    joint = probabilities[:, 0]
    likeliest = joint.argmax(axis=1)
    sure = (joint > head.bars(feeds.lengths, question.rates))[np.arange(len(joint)), likeliest]
    columns = [column(trait, name, modality) for modality in MODALITIES for name in head.classes]
    stated = probabilities.reshape(len(joint), -1).round(_DECIMALS)
    shown = np.where(np.isnan(stated), None, stated).tolist()  # type: ignore[call-overload]
    for row, at in enumerate(asked.tolist()):
        speaker = speakers[at]
        speaker.probabilities[trait], speaker.lengths[trait] = joint[row], int(feeds.lengths[row])
        if bots[at]:
            continue
        speaker.profile.update(zip(columns, shown[row], strict=False))
        answers = question.always_answer or (sure[row] and not speaker.doubt)
        speaker.profile[trait] = head.classes[likeliest[row]] if answers else UNSURE
        if speaker.doubt:
            speaker.notes.append(speaker.doubt)
