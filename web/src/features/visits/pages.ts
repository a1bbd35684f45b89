export const pages = {
  'visits/Activities': () => import('./ActivitiesPage'),
  'visits/Feedback': () => import('./FeedbackPage'),
  'visits/Assessments': () => import('./AssessmentsPage'),
  'visits/Prospects': () => import('./ProspectsPage'),
  'visits/Patrols': () => import('./PatrolsPage'),
  'visits/Tours': () => import('./ToursPage'),
};
