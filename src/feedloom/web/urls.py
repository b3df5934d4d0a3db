"""Everything under accounts/."""

from django.urls import include, path
from django.views.generic import TemplateView

from feedloom.web.views import blogs, entrance, member, organiser, posts

own_patterns = [
    path("", member.home, name="home"),
    path("profile/", member.profile, name="profile"),
    path("export/", member.export, name="export"),
    path("leave/", member.leave, name="leave"),
    path("blogs/add/", blogs.add, name="add_blog"),
    path("blogs/submit/", blogs.submit, name="submit_blog"),
    path("blogs/<int:number>/", blogs.blog, name="blog"),
    path("submissions/<int:number>/withdraw/", blogs.withdraw, name="withdraw"),
    path("posts/", posts.own_posts, name="posts"),
    path("posts/<slug:name>/", posts.post, name="post"),
    path("organise/", organiser.queue, name="queue"),
    path("organise/submissions/<int:number>/", organiser.submission, name="submission"),
    path("organise/holds/<int:number>/", organiser.hold, name="hold"),
    path("organise/people/", organiser.people, name="people"),
    path("organise/people/<int:number>/", organiser.person, name="person"),
    path("organise/posts/", posts.all_posts, name="all_posts"),
    path("invite/<slug:token>/", entrance.invitation),
    path("unsubscribe/<str:token>/", entrance.unsubscribe),
    path(
        "accounts.css",
        TemplateView.as_view(template_name="feedloom/accounts.css", content_type="text/css"),
    ),
]
urlpatterns = [
    path("accounts/", include(own_patterns)),
    path("accounts/", include("allauth.account.urls")),
]
