export interface Position {
  latitude: number;
  longitude: number;
  /** In metres. */
  accuracy: number;
}

const PATIENCE_MS = 15_000;

/** To about a tenth of a metre. */
const rounded = (degrees: number) => Number(degrees.toFixed(6));

/** Where this device is, in WGS 84. A failure's message says what the user can do about it. */
export function currentPosition(): Promise<Position> {
  return new Promise((resolve, reject) => {
    if (!isSecureContext) return reject(new Error('浏览器只允许 HTTPS 网站定位，请联系管理员'));
    navigator.geolocation.getCurrentPosition(
      ({ coords: { latitude, longitude, accuracy } }) =>
        resolve({ latitude: rounded(latitude), longitude: rounded(longitude), accuracy }),
      ({ code, PERMISSION_DENIED }) =>
        reject(
          new Error(
            code === PERMISSION_DENIED
              ? '没有定位权限，请在浏览器设置中允许本网站获取位置'
              : '暂时无法定位，请打开手机定位，或到开阔处再试',
          ),
        ),
      { enableHighAccuracy: true, timeout: PATIENCE_MS },
    );
  });
}
