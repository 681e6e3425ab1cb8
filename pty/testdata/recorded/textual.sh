# step: ["", "n=0\\."]
# step: ["a", "n=1\\."]
# step: ["a", "n=2\\."]
# step: ["d", "n=3\\."]
# step: ["x", "never"]
cat >app.py <<'END'
from textual.app import App
from textual.widgets import Label

class Counter(App):
    n = 0
    def compose(self): yield Label("n=0.")
    def key_a(self): self.n += 1; self.query_one(Label).update(f"n={self.n}.")
    def key_d(self): self.set_timer(0.3, self.key_a)
    def key_x(self): raise KeyError("no such key")

Counter().run()
END
exec python3 app.py
