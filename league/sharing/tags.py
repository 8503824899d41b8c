from django import template

register = template.Library()


@register.simple_tag
def link_preview(*subjects: object) -> str:
    return ""


@register.simple_tag
def share_night(*subjects: object) -> str:
    return ""


@register.simple_tag
def share_player(*subjects: object) -> str:
    return ""


@register.simple_tag
def share_standings(*subjects: object) -> str:
    return ""


@register.simple_tag
def share_season(*subjects: object) -> str:
    return ""
