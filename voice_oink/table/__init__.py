"""Joins the other rooms: play, replay, enrol, calibrate and record."""
