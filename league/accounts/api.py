from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from league.accounts import invitations
from league.accounts import services as accounts
from league.accounts.access.viewsets import InLeague
from league.common.api import fields
from league.models import Account, Invitation


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    link = fields.LinkField(help_text="Secret: it makes one organiser of this league.")

    class Meta:
        model = Invitation
        fields = ["id", "link", "expires_at"]


@extend_schema(tags=["organisers"])
class Invitations(InLeague, mixins.ListModelMixin, mixins.DestroyModelMixin):
    """Links that have been neither used nor outlived. Deleting one withdraws it."""

    queryset = Invitation.objects.none()
    serializer_class = InvitationSerializer
    for_hosts = ("list",)

    def get_queryset(self) -> QuerySet[Invitation]:
        return invitations.open_invitations().filter(league=self.league).order_by("pk")

    @extend_schema(request=None)
    def create(self, request: Request, slug: str) -> Response:
        """Make a link that works once, within a week."""
        made = invitations.invite(league=self.league)
        return Response(self.get_serializer(made).data, HTTPStatus.CREATED)


class OrganiserSerializer(serializers.ModelSerializer[Account]):
    class Meta:
        model = Account
        fields = ["id", "username"]


class RemovalSerializer(fields.StrictFields):
    replace_links = serializers.BooleanField(
        default=True, help_text="Replace all the league's links too, since they may know them."
    )


@extend_schema(tags=["organisers"])
class Organisers(InLeague, mixins.ListModelMixin):
    """The accounts that run a league."""

    queryset = Account.objects.none()
    serializer_class = OrganiserSerializer
    for_hosts = ("list",)

    def get_queryset(self) -> QuerySet[Account]:
        return self.league.organisers.order_by("pk")

    @extend_schema(request=RemovalSerializer, responses={204: None})
    @action(["post"], detail=True)
    def remove(self, request: Request, **path: Any) -> Response:
        """Take their access away, and withdraw every open invitation."""
        account, given = self.get_object(), self.valid(RemovalSerializer)
        accounts.remove_organiser(league=self.league, account=account, **given)
        return Response(status=HTTPStatus.NO_CONTENT)
