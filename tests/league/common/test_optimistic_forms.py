import pytest
from django import forms
from django.http import QueryDict
from django.utils.http import urlencode

from league.common.optimistic_forms import EditForm

STORED = {"name": "Family", "is_public": True, "people": ["a", "b"]}


class Example(EditForm):
    name = forms.CharField()
    is_public = forms.BooleanField(required=False)
    people = forms.MultipleChoiceField(choices=[(each, each) for each in "abcd"])


def save(page, edits, stored):
    sent = {field.name: field.value() for field in page} | edits
    ticked = {name: value for name, value in sent.items() if value is not False}
    return Example(QueryDict(urlencode(ticked, doseq=True)), initial=stored)


@pytest.mark.parametrize(
    ("edits", "meanwhile", "result"),
    [
        ({}, {"name": "Ours", "is_public": False}, {"name": "Ours", "is_public": False}),
        ({"name": "Ours"}, {"is_public": False}, {"name": "Ours", "is_public": False}),
        ({"is_public": False}, {"name": "Ours"}, {"name": "Ours", "is_public": False}),
        ({"name": "Ours"}, {"name": "Ours"}, {"name": "Ours"}),
        ({"people": ["a", "d"]}, {"people": ["a", "b", "c"]}, {"people": ["a", "c", "d"]}),
        ({"people": ["a", "b", "d"]}, {"people": ["b"]}, {"people": ["b", "d"]}),
    ],
)
def test_only_what_the_person_changed_counts(edits, meanwhile, result):
    form = save(Example(initial=STORED), edits, STORED | meanwhile)
    assert form.is_valid()
    assert form.cleaned_data == STORED | result


def test_two_changes_to_one_field_are_pointed_out_and_a_second_save_decides():
    stored = STORED | {"name": "Theirs", "is_public": False}
    form = save(Example(initial=STORED), {"name": "Mine"}, stored)
    assert list(form.errors) == ["name"]
    again = save(form, {}, stored)
    assert again.is_valid()
    assert again.cleaned_data == stored | {"name": "Mine"}
