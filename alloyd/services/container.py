"""`Services`: every service of an unlocked daemon, as passed to each route's handler."""

from dataclasses import dataclass

from alloyd.services.batches.service import Batches
from alloyd.services.capture.forgetting import Forgetting
from alloyd.services.capture.preferences import CapturePreferences
from alloyd.services.capture.service import Capture
from alloyd.services.credentials.login_pages import LoginPages
from alloyd.services.credentials.logins import Logins
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.feed import Feed
from alloyd.services.files.service import Files
from alloyd.services.models.refinement import Refinement
from alloyd.services.models.service import Models
from alloyd.services.notices.service import Notices
from alloyd.services.recording.recorder import Recorder
from alloyd.services.recording.routines import Routines
from alloyd.services.retention import RunRetention
from alloyd.services.runs.done_rows import DoneRows
from alloyd.services.runs.downloads import Downloads
from alloyd.services.runs.my_browser import MyBrowser
from alloyd.services.runs.pictures import PictureStore
from alloyd.services.runs.resuming import Resumer
from alloyd.services.runs.service import Runs
from alloyd.services.runs.uploads import Uploads
from alloyd.services.schedules.service import Schedules
from alloyd.services.tools.service import Tools
from alloyd.services.workflows.editor import Editor
from alloyd.services.workflows.generalization import Generalizer
from alloyd.services.workflows.library import Library
from alloyd.services.workflows.repository import Workflows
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
    my_browser: MyBrowser
    choices: CapturePreferences
    forgetting: Forgetting
    retention: RunRetention
    logins: Logins
    login_pages: LoginPages
    pictures: PictureStore
    uploads: Uploads
    downloads: Downloads
    done_rows: DoneRows
    files: Files
    generalizer: Generalizer
    editor: Editor
    library: Library
    models: Models
    refinement: Refinement
    notices: Notices
    schedules: Schedules
    batches: Batches
    resuming: Resumer
    routines: Routines
    tools: Tools
