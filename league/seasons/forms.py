from league.common.forms.fields import DateField, field_for
from league.common.stale import EditForm
from league.models import Season


class SeasonForm(EditForm):
    name = field_for(Season, "name", label="Name of the season")
    starts_on = DateField(label="First day")
    ends_on = DateField(label="Last day")
