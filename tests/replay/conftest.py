import pytest

from support.stage import staged


@pytest.fixture(scope="module")
def shared_stage(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("stage")) as stage:
        yield stage


@pytest.fixture
def stage(shared_stage):
    shared_stage.site.reset()
    return shared_stage
