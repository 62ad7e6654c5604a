"""What a test reads from an evening's `news`, whether the evening is dry or in a room."""

from voice_oink.table.news import Caption, Notice


class Onlooker:
    @property
    def said(self):
        return [caption.text for caption in self.all(Caption)]

    captions = said

    @property
    def notices(self):
        return [notice.text for notice in self.all(Notice)]

    def all(self, kind):
        return [news for news in self.news if isinstance(news, kind)]

    def next(self, kind):
        seen = len(self.all(kind))
        self.until(lambda: len(self.all(kind)) > seen)
        return self.all(kind)[seen]
