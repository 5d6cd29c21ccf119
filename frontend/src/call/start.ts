/** Passed as the join screen's router state, it skips the preview. */
export interface Start {
  camera: boolean
}
