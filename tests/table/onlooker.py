"""What a test reads from an evening's `news`, whether the evening is dry or in a room."""

from functools import cached_property

from voice_oink.table.news import Caption, Notice


class Onlooker:
    @cached_property
    def _searches(self):
        return {}

    @property
    def said(self):
        return [caption.text for caption in self.all(Caption)]

    captions = said

    @property
    def notices(self):
        return [notice.text for notice in self.all(Notice)]

    def all(self, kind):
        """Tests ask at every step, so only what is new since the last time is searched."""
        searched, found = self._searches.get(kind, (0, []))
        fresh = self.news[searched:]
        found = found + [news for news in fresh if isinstance(news, kind)]
        self._searches[kind] = searched + len(fresh), found
        return found.copy()

    def next(self, kind):
        seen = len(self.all(kind))
        self.until(lambda: len(self.all(kind)) > seen)
        return self.all(kind)[seen]
