"""What a route's handler is given."""

from dataclasses import dataclass

from alloyd.services.batches import Batches
from alloyd.services.capture import Capture
from alloyd.services.downloads import Downloads
from alloyd.services.editor import Editor
from alloyd.services.feed import Feed
from alloyd.services.forgetting import Forgetting
from alloyd.services.library import Library
from alloyd.services.login_pages import LoginPages
from alloyd.services.logins import Logins
from alloyd.services.models import Models
from alloyd.services.notices import Notices
from alloyd.services.pictures import Pictures
from alloyd.services.preferences import Choices
from alloyd.services.recording import Recorder
from alloyd.services.refinement import Refinement
from alloyd.services.resuming import Resuming
from alloyd.services.routines import Routines
from alloyd.services.runs import Runs
from alloyd.services.schedules import Schedules
from alloyd.services.secrets import Secrets
from alloyd.services.uploads import Uploads
from alloyd.services.workflows import Workflows
from alloyd.store.store import Store


@dataclass(frozen=True)
class Services:
    store: Store
    feed: Feed
    capture: Capture
    workflows: Workflows
    recorder: Recorder
    secrets: Secrets
    runs: Runs
    choices: Choices
    forgetting: Forgetting
    logins: Logins
    login_pages: LoginPages
    pictures: Pictures
    uploads: Uploads
    downloads: Downloads
    editor: Editor
    library: Library
    models: Models
    refinement: Refinement
    notices: Notices
    schedules: Schedules
    batches: Batches
    resuming: Resuming
    routines: Routines
