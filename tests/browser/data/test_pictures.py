import struct


def test_pictures_are_large_and_follow_the_training(desk):
    before = desk.export("The plane")[1]
    desk.train()
    after, curve = desk.export("The plane")[1], desk.export("The error curve")[1]
    assert before != after
    sizes = [struct.unpack(">II", picture[16:24]) for picture in (after, curve)]
    assert sizes == [(1400, 1498), (1400, 840)]
