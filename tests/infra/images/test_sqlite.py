from tests.infra.images.stack import Stack
from tests.infra.images.visitor import Visitor


def test_one_container_reviews_and_its_volume_outlives_it(tmp_path, forge_origin):
    stack = Stack(tmp_path, "compose.sqlite.yaml")
    assert stack.compose("config", "--quiet") == ""
    try:
        stack.up()
        link = stack.set_up_link("portal")
        assert link.startswith("http://localhost:8765/")
        with Visitor(base_url="http://localhost:8765", timeout=120, trust_env=False) as admin:
            admin.become_admin(link)
            admin.add_project(forge_origin)
            assert admin.verdicts() == {"model.py:Net": "FAILS"}
            stack.compose("down")
            stack.up()
            assert admin.verdicts() == {"model.py:Net": "FAILS"}
    finally:
        stack.compose("down", "--volumes")
