"""The end of a course: marks, feedback, and entries that look alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arena.api.base import Methods, takes
from arena.requests.course import FeedbackRequest, MarksRequest, SimilarRequest

if TYPE_CHECKING:
    from arena.documents.course import FeedbackDocument, GradesDocument, SimilarDocument


class CourseMethods(Methods):
    @takes(MarksRequest)
    def marks(self, request: MarksRequest) -> GradesDocument:
        """Mark a class by a scheme, and fill any gradebook: `arena contest marks`."""
        from arena.service.course.marks import mark_class

        return mark_class(self._workspace, request)

    @takes(FeedbackRequest)
    def feedback(self, request: FeedbackRequest) -> FeedbackDocument:
        """Write a page for each student: `arena contest feedback`."""
        from arena.html.reports.feedback import write_feedback

        return write_feedback(self._workspace, request)

    @takes(SimilarRequest)
    def similar(self, request: SimilarRequest) -> SimilarDocument:
        """List the entries that look alike: `arena contest similar`."""
        from arena.html.reports.similar import write_similar

        return write_similar(self._workspace, request)
