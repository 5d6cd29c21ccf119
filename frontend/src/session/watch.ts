import { ApiError, api, callApi, keepPageWhile } from '@/api/client'
import { followInput } from '@/api/idle'
import { token } from '@/api/token'
import { toast } from '@/ui/toast'
import { isInMeeting, showsMeeting } from './inMeeting'
import { firstStepOf, type Me, setMe, useSession } from './me'
import { queryClient } from './queryClient'
import { text } from './text'

/**
 * Reloads the user, so that a changed role takes effect and a revoked session signs out. It never reloads the page
 * during a meeting, since the room itself removes a seat whose session was revoked.
 */
export async function refreshMe(): Promise<void> {
  if (token.replaced()) {
    if (!showsMeeting()) location.reload()
    return
  }
  const known = useSession.getState().me
  if (!known) return
  try {
    const me = await callApi(api.GET('/users/me'), () => true)
    // If this tab has saved the profile meanwhile, that result is newer than this one.
    if (useSession.getState().me === known) setMe(me)
  } catch (error) {
    // A session that has merely expired keeps its page, which may hold unsaved text. The next request asks the user to
    // sign in.
    const ended = error instanceof ApiError && error.code === 'A0230' && !token.expired()
    if (!ended || showsMeeting() || !token.get()) return
    token.clear()
    toast.afterReload('error', text('sessionEnded'))
    location.reload()
  }
}

const idleCheckMs = 20_000

/** Whether a recording is playing. A camera's preview has a stream in place of a `src`. */
const playsVideo = () => [...document.querySelectorAll('video')].some((video) => video.src && !video.paused)

/** Keeps the session up to date for the life of the page. `rightsChanged` should run the route guards again. */
export function watchSession(rightsChanged: () => void): void {
  keepPageWhile(showsMeeting)
  window.addEventListener('storage', () => token.replaced() && refreshMe())
  window.addEventListener('focus', refreshMe)
  document.addEventListener('visibilitychange', () => document.hidden || refreshMe())
  // Under an idle timeout, this both tells the server of work that sends no request, and clears the screen in time.
  followInput(() => isInMeeting() || playsVideo())
  setInterval(() => useSession.getState().me?.idleMinutes && refreshMe(), idleCheckMs)

  const rightsOf = (me: Me) => [me.roles, me.groupId, firstStepOf(me)].join()
  useSession.subscribe(({ me }, { me: before }) => {
    if (!me || !before || rightsOf(me) === rightsOf(before)) return
    if (!showsMeeting()) rightsChanged()
    queryClient.invalidateQueries()
  })
}
