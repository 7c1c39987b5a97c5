from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from errand_servers.errors import BadInput, Refusal
from errand_servers.world import Snapshot, World
from errand_servers.world.files import FileWorld
from tests.servers.sandbox import TOOLS, start_image, wait


@pytest.fixture
def world():
    with World.from_image(start_image()) as world:
        yield world


def call(world, tool, **arguments):
    return TOOLS[tool].call(world, arguments)


def remind(world):
    return call(world, "create_daily_reminder", title="Walk", time_of_day="07:00")["reminder_id"]


def test_a_snapshot_keeps_its_records_and_a_diff_holds_only_net_changes(world):
    start = Snapshot(world, world.position)
    reminders = start.records("reminders")
    kept, undone = remind(world), remind(world)
    call(world, "delete_daily_reminder", reminder_id=undone)
    call(world, "top_up_wallet", amount=12.5)
    changes = {change.view: change for change in start.diff(Snapshot(world, world.position))}
    assert set(changes) == {"reminders", "wallet", "transactions"}
    assert (changes["reminders"].key, changes["reminders"].before) == (kept, None)
    assert (changes["wallet"].before["balance"], changes["wallet"].after["balance"]) == (0, 12.5)
    assert start.records("reminders") == reminders
    with World.from_image(start.image()) as copy:
        assert Snapshot(copy, copy.position).records("reminders") == reminders


def test_a_fork_has_the_same_journal_clock_and_ids_and_then_goes_its_own_way(world):
    call(world, "top_up_wallet", amount=5)
    wait(world, days=2)
    position = world.position
    next_id = remind(world)
    with world.fork(position) as fork:
        assert (fork.changes(), fork.now) == (world.changes(0, position), world.now)
        assert remind(fork) == next_id
        call(fork, "top_up_wallet", amount=1)
    assert call(world, "get_wallet")["balance"] == 5


def test_reset_restores_everything_and_neither_reads_nor_refusals_shift_ids(world):
    def meal():
        return call(world, "create_meal_record", timestamp="2026-03-18T08:00:00", items=["banana"])["record_id"]

    first, start = meal(), world.now
    wait(world, days=2)
    world.reset(start_image())
    assert (world.position, world.now) == (0, start)
    call(world, "get_meal_records", start_date="2026-03-01", end_date="2026-03-18")
    with pytest.raises(Refusal, match="too much text"):
        call(world, "create_meal_record", timestamp="2026-03-18T08:00:00", items=["😀" * 200] * 30)
    assert meal() == first


def test_two_connections_to_a_file_share_changes_calls_and_resets(tmp_path):
    path = tmp_path / "world.db"
    with FileWorld.open(path, start_image) as one, FileWorld.open(path, start_image) as other:
        assert call(other, "get_wallet")["balance"] == 0
        call(one, "top_up_wallet", amount=5)
        assert call(other, "get_wallet")["balance"] == 5
        with pytest.raises(Refusal):
            call(one, "top_up_wallet", amount="\ud800")
        assert [(entry.actor, entry.refused) for entry in other.calls(2)] == [("assistant", False), ("user", True)]
        one.reset(start_image())
        assert call(other, "get_wallet")["balance"] == 0


def test_a_payment_asked_for_on_many_connections_at_once_happens_once(tmp_path):
    path, together = tmp_path / "world.db", Barrier(4, timeout=30)

    def pay(transaction_id):
        with FileWorld.open(path, start_image) as world:
            together.wait()
            try:
                return call(world, "authorize_checkout", transaction_id=transaction_id)["status"]
            except Refusal as refusal:
                return refusal.code

    with FileWorld.open(path, start_image) as world, ThreadPoolExecutor(4) as pool:
        call(world, "top_up_wallet", amount=100)
        pending = call(world, "upgrade_membership_request", vip_duration="1_month")["transaction_id"]
        assert sorted(pool.map(pay, [pending] * 4)) == ["CONFLICT", "CONFLICT", "CONFLICT", "paid"]
        assert call(world, "get_wallet")["balance"] == 80


def test_a_file_that_is_no_world_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "letter.txt"
    path.write_text("Dear diary\n" * 50)
    with pytest.raises(BadInput, match="not a world file"):
        FileWorld.open(path, start_image)
    assert path.read_text() == "Dear diary\n" * 50
