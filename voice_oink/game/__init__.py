"""Cards, rules, referee, dealer and bots: plain values in, events out."""
