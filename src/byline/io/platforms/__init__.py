"""One file a platform. To add one, describe it as a `Platform` and list it here."""

from byline.io.platforms import bluesky, fourcat, mastodon, reddit, telegram, twitter

PLATFORMS = (
    bluesky.BLUESKY,
    telegram.TELEGRAM,
    mastodon.MASTODON,
    twitter.TWITTER,
    reddit.REDDIT,
    reddit.HACKER_NEWS,
    fourcat.ANY_PLATFORM,
)
